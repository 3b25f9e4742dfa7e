"use strict";

const { execFile } = require("child_process");
const os = require("os");
const path = require("path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

// Tables and maps are sent too, so that a mistake in one shows before it is saved.
const DOCUMENTS = [
  { language: "rulespec", scheme: "file" },
  { language: "rulespec", scheme: "untitled" },
  { pattern: "**/*.{csv,tsv,map}", scheme: "file" },
];
const WATCHED = "**/*.{rules,csv,tsv,xlsx,ods,map,md,txt,docx,pdf,json}";

let client;
let restarting = Promise.resolve();

function command(setting) {
  const given = setting.trim().replace(/^"(.*)"$/, "$1") || "rulespec";
  const named = given.replace(/^~(?=[\\/])/, () => os.homedir());
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  return folder && /[\\/]/.test(named) ? path.resolve(folder, named) : named;
}

// Why the command cannot serve, if it cannot.
function obstacle(program) {
  return new Promise((resolve) => {
    execFile(program, ["lsp", "--help"], { cwd: os.homedir() }, (error, _, stderr) => {
      if (error?.code === "ENOENT") {
        resolve(`The command "${program}" was not found. Install rulespec, or set rulespec.path to where it is.`);
      } else {
        resolve(error && `"${program} lsp" does not run: ${stderr.trim() || error.message}`);
      }
    });
  });
}

async function start(watcher, log) {
  const settings = vscode.workspace.getConfiguration("rulespec");
  const program = command(settings.get("path"));
  const problem = await obstacle(program);
  if (problem) {
    vscode.window.showErrorMessage(problem, "Open the setting").then((chosen) => {
      if (chosen) vscode.commands.executeCommand("workbench.action.openSettings", "rulespec.path");
    });
    return;
  }
  // The server offers each verdict in both places.
  const unwanted = settings.get("verdicts") === "above" ? "provideInlayHints" : "provideCodeLenses";
  client = new LanguageClient(
    "rulespec",
    "rulespec",
    { command: program, args: ["lsp", "--stdio"], options: { cwd: os.homedir() } },
    {
      documentSelector: DOCUMENTS,
      initializationOptions: { checkOnSave: settings.get("checkOnSave") },
      middleware: { [unwanted]: () => [] },
      outputChannel: log,
      synchronize: { fileEvents: watcher },
    },
  );
  await client.start();
}

async function deactivate() {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.stop();
}

function activate(context) {
  const watcher = vscode.workspace.createFileSystemWatcher(WATCHED);
  const log = vscode.window.createOutputChannel("rulespec");
  const restart = () => {
    restarting = restarting
      .then(deactivate)
      .then(() => start(watcher, log))
      .catch((error) => log.appendLine(String(error)));
    return restarting;
  };
  context.subscriptions.push(
    watcher,
    log,
    vscode.commands.registerCommand("rulespec.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("rulespec") && restart()),
  );
  return restart();
}

module.exports = { activate, deactivate };
