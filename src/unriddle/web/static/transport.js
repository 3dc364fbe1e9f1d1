// Carries a request to `unriddle serve`. The static site has site/transport.js in place of this file.
import { recall, remember } from "./shelf.js";

const NEW_KEY = crypto.randomUUID();

/** Searches belong to this key. All tabs share it, and unlike a cookie it stays with this port. */
function ownKey() {
  if (!recall("key")) remember("key", NEW_KEY);
  return recall("key") ?? NEW_KEY;
}

/** Gives whether the request succeeded, and the answer. Only a POST has a `body`. */
export async function send(method, route, body, signal) {
  const headers = { "Unriddle-Key": ownKey(), ...(body && { "Content-Type": "application/json" }) };
  const response = await fetch(`/api/${route}`, { method, headers, body, signal }).catch(() => {
    throw new Error("The server does not answer. Is `unriddle serve` still running?");
  });
  const unreadable = () => ({ error: `The server answered with status ${response.status}.` });
  return [response.ok, await (response.ok ? response.json() : response.json().catch(unreadable))];
}
