// Starts `wasmscope dap` for VS Code, and fills in what a launch configuration leaves out.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import * as vscode from 'vscode';
import { chooseTarget, configurationFor } from './targets';

const TYPE = 'wasmscope';

export function activate(context: vscode.ExtensionContext): void {
  context.subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory(TYPE, {
      createDebugAdapterDescriptor: (session) =>
        new vscode.DebugAdapterExecutable(program(session.workspaceFolder), ['dap']),
    }),
    vscode.debug.registerDebugConfigurationProvider(TYPE, { resolveDebugConfiguration }),
    vscode.commands.registerCommand('wasmscope.debugFile', debugFile),
    vscode.debug.onDidReceiveDebugSessionCustomEvent(offerRestart),
  );
}

function program(folder: vscode.WorkspaceFolder | undefined): string {
  return vscode.workspace.getConfiguration(TYPE, folder).get<string>('path') || 'wasmscope';
}

/** Returning undefined ends the start quietly, once the user has cancelled or has been told why. */
async function resolveDebugConfiguration(
  folder: vscode.WorkspaceFolder | undefined,
  given: vscode.DebugConfiguration,
): Promise<vscode.DebugConfiguration | undefined> {
  if (!(await isInstalled(folder))) return undefined;
  if (given.request) return { cwd: folder?.uri.fsPath, ...given };
  // This is F5 without a launch.json.
  const target = await chooseTarget();
  return target && { ...given, ...(await configurationFor(target)) };
}

async function isInstalled(folder: vscode.WorkspaceFolder | undefined): Promise<boolean> {
  try {
    await promisify(execFile)(program(folder), ['dap', '--help']);
    return true;
  } catch {
    const text = `Cannot run "${program(folder)} dap". Put wasmscope on the PATH, or give its place in the settings.`;
    void vscode.window.showErrorMessage(text, 'Open Settings').then((chosen) => {
      if (chosen) void vscode.commands.executeCommand('workbench.action.openSettings', 'wasmscope.path');
    });
    return false;
  }
}

async function debugFile(clicked?: vscode.Uri): Promise<void> {
  const target = clicked ?? (await chooseTarget());
  if (target)
    await vscode.debug.startDebugging(vscode.workspace.getWorkspaceFolder(target), await configurationFor(target));
}

/** A data breakpoint needs checks in the module, which can be added only as it loads. */
async function offerRestart({ session, event, body }: vscode.DebugSessionCustomEvent): Promise<void> {
  if (session.type !== TYPE || event !== 'wasmscope.restartNeeded') return;
  // VS Code would make a link of [text](address), and a name comes from the module.
  const expression = String(body.expression).replaceAll('](', '] (');
  const text = `To break when ${expression} changes, the program must start again.`;
  if (await vscode.window.showInformationMessage(text, 'Restart')) await session.customRequest('restart');
}
