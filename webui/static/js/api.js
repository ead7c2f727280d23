// Calls the JSON API. A refusal becomes an Error whose message is meant for the user.
export const root = document.documentElement.dataset.root;

export async function request(url, options) {
  try {
    return await fetch(url, options);
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Error("The server does not answer. Check that “skmt serve” is still running, then try again.");
  }
}

export async function refusal(response) {
  const text = await response.text();
  const isJson = response.headers.get("Content-Type")?.includes("json");
  return new Error(isJson ? JSON.parse(text).error : text.slice(0, 2000) || response.statusText);
}

/** `route` is such as "POST /api/blocks". A body that is a file is sent as it is, any other as JSON. */
export async function call(route, body) {
  const [method, path] = route.split(" ");
  const isFile = body instanceof Blob;
  const response = await request(root + path, {
    method,
    headers: body ? { "Content-Type": isFile ? "application/octet-stream" : "application/json" } : {},
    body: isFile ? body : JSON.stringify(body),
  });
  if (!response.ok) throw await refusal(response);
  return response.status === 204 ? null : response.json();
}

export function get(path, parameters = {}) {
  return call(`GET ${path}?${new URLSearchParams(parameters)}`);
}
