// Works out what to run when the user has written no launch configuration.
import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';

/** Returns the module or page that is open, or else one of the workspace's modules. */
export async function chooseTarget(): Promise<vscode.Uri | undefined> {
  const open = openFile();
  if (open && /\.(wasm|html?)$/i.test(open.path)) return open;
  // Cargo keeps a second copy of each module under deps.
  const modules = await vscode.workspace.findFiles('**/*.wasm', '**/{node_modules,deps,.*}/**', 200);
  if (modules.length === 0) {
    void vscode.window.showErrorMessage('There is no .wasm file in this workspace. Build your program with -g first.');
  }
  if (modules.length <= 1) return modules[0];
  const items = modules.map((uri) => ({ label: vscode.workspace.asRelativePath(uri), uri }));
  items.sort((a, b) => a.label.localeCompare(b.label));
  return (await vscode.window.showQuickPick(items, { placeHolder: 'Choose the module to debug' }))?.uri;
}

/** A module is binary, so it has a tab but no text editor. */
function openFile(): vscode.Uri | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  return input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom ? input.uri : undefined;
}

export async function configurationFor(file: vscode.Uri): Promise<vscode.DebugConfiguration> {
  const target = (await loaderOf(file)).fsPath;
  // A page is shown in a window, unless wasmscope runs on another machine than the user's.
  const headed = /\.html?$/i.test(target) && !vscode.env.remoteName;
  const cwd = vscode.workspace.getWorkspaceFolder(file)?.uri.fsPath ?? dirname(target);
  return { type: 'wasmscope', request: 'launch', name: basename(target), target, headed, cwd };
}

/** Emscripten's app.wasm cannot run by itself: app.html or app.js beside it loads it. */
async function loaderOf(file: vscode.Uri): Promise<vscode.Uri> {
  for (const extension of ['.html', '.js', '.mjs']) {
    const loader = file.with({ path: file.path.replace(/\.wasm$/i, extension) });
    try {
      await vscode.workspace.fs.stat(loader);
      return loader;
    } catch {
      // There is no such file.
    }
  }
  return file;
}
