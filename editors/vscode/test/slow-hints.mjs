// An injected fault: the real server, with each list of hints overtaken by what follows it.
import { spawn } from "node:child_process";
import { StreamMessageReader, StreamMessageWriter } from "vscode-jsonrpc/node";

const [program, ...words] = process.argv.slice(2);
if (words[0] === "lsp") {
  const server = spawn(program, words, { stdio: ["pipe", "pipe", "inherit"] }).on("exit", () => process.exit());
  const toServer = new StreamMessageWriter(server.stdin);
  const toEditor = new StreamMessageWriter(process.stdout);
  const askedForHints = new Set();
  const opened = [];
  new StreamMessageReader(process.stdin).listen((message) => {
    if (message.method === "textDocument/didOpen") {
      opened.push(message);
      return;
    }
    // Holding a document back until here makes its first hints empty.
    if (message.method === "textDocument/inlayHint") {
      askedForHints.add(message.id);
      toServer.write(message);
      opened.splice(0).forEach((open) => toServer.write(open));
      return;
    }
    toServer.write(message);
  });
  new StreamMessageReader(server.stdout).listen((message) => {
    if (!message.method && askedForHints.delete(message.id)) {
      setTimeout(() => toEditor.write({ jsonrpc: "2.0", id: message.id, result: message.result ?? [] }), 2000);
    } else {
      toEditor.write(message);
    }
  });
  process.stdin.on("end", () => process.exit());
} else {
  spawn(program, words, { stdio: "inherit" });
}
