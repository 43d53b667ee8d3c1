// What the options page stores. The core reads the same JSON as extension.Settings.

/** Raise it, and convert in `loadSettings`, when a field changes its meaning. New fields need only a default. */
export const settingsVersion = 1;

export interface Settings {
  version: number;
  pathMaps: { from: string; to: string }[];
  debugLocations: string[];
  skipLibraries: boolean;
  skip: string[];
  summaries: string[];
}

const key = 'settings';
const defaults: Settings = {
  version: settingsVersion,
  pathMaps: [],
  debugLocations: [],
  skipLibraries: true,
  skip: [],
  summaries: [],
};

/** Fields that this version does not know are kept, so that saving loses nothing. */
export async function loadSettings(): Promise<Settings> {
  const stored = await chrome.storage.local.get<{ [key]?: Partial<Settings> }>(key);
  return { ...defaults, ...stored[key] };
}

export function saveSettings(settings: Settings): Promise<void> {
  return chrome.storage.local.set({ [key]: settings });
}

export function onSettingsChanged(listener: () => void): void {
  chrome.storage.local.onChanged.addListener((changes) => key in changes && listener());
}
