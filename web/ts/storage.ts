// Keeps each target's breakpoints and watches: at the server, or in the browser on a static host.
export interface Stored {
  key: string;
  served: boolean;
  text: string;
}

async function request(key: string, init: RequestInit = {}): Promise<string> {
  const response = await fetch(`saved?${new URLSearchParams({ key })}`, init);
  const text = await response.text();
  if (!response.ok) throw new Error(text.trim());
  return text;
}

export async function load({ key, served }: Stored): Promise<string> {
  return served ? request(key) : (localStorage.getItem(`wasmscope.saved ${key}`) ?? '');
}

export async function store({ key, served, text }: Stored): Promise<void> {
  if (served) await request(key, { method: 'PUT', body: text });
  else localStorage.setItem(`wasmscope.saved ${key}`, text);
}
