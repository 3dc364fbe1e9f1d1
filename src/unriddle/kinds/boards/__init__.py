"""Several boards that share each guess."""
