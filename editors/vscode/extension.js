"use strict";

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @param {vscode.ExtensionContext} context */
async function activate(context) {
  const settings = vscode.workspace.getConfiguration("merun");
  const command = settings.get("path", "merun");
  const args = ["lsp", ...settings.get("arguments", /** @type {string[]} */ ([]))];
  const fileEvents = vscode.workspace.createFileSystemWatcher("**/*.{mer,csv,tsv,xlsx}");
  context.subscriptions.push(fileEvents);
  client = new LanguageClient(
    "merun",
    "merun",
    { command, args },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "merun" })),
      synchronize: { fileEvents },
    },
  );
  try {
    await client.start();
  } catch {
    client = undefined;
    vscode.window.showErrorMessage(`"${command}" could not be started. Install merun, or set merun.path to where it is.`);
  }
}

function deactivate() {
  return client?.stop();
}

module.exports = { activate, deactivate };
