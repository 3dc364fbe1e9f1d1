"""Searches that can be stopped, resumed and spread over a cluster."""
