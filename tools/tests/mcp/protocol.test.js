// Messages that no client would send.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import test from "node:test";

const VERSION = "io.modelcontextprotocol/protocolVersion";
const _meta = { [VERSION]: "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {} };
const request = (method, params) => JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });

function exchange(lines) {
  const args = ["mcp", "--role", "author", "--target", "/dev/null/none"];
  const { status, stdout } = spawnSync(process.env.SILS, args, { input: lines.join("\n"), encoding: "utf8" });
  assert.equal(status, 0);
  return stdout.trim().split("\n").map(JSON.parse);
}

test("each bad message gets its protocol error, and the server goes on", () => {
  const mistakes = [
    ["{", -32700],
    ["[".repeat(100_000), -32700],
    ["[]", -32600],
    [" ".repeat(5 << 20) + "1", -32600],
    [`{"jsonrpc": "1.0", "id": 1, "method": "ping"}`, -32600],
    [`{"jsonrpc": "2.0", "id": null, "method": "ping"}`, -32600],
    [request("tools/list"), -32602],
    [request("tools/list", []), -32602],
    [request("server/discover", {}), -32602],
    [request("tools/list", { _meta: { [VERSION]: "2026-07-28" } }), -32602],
    [request("tools/list", { _meta: { ..._meta, [VERSION]: "1900-01-01" } }), -32022],
    [request("tools/list", { _meta, cursor: "x" }), -32602],
    [request("prompts/list", { _meta }), -32601],
    [request("ping", { _meta }), -32601],
    [request("resources/read", { _meta, uri: "skill://implementation/SKILL.md" }), -32602],
  ];
  const silent = [
    `{"jsonrpc": "2.0", "method": "notifications/cancelled"}`,
    `{"jsonrpc": "2.0", "id": 1, "result": {}}`,
    "",
  ];
  const answers = exchange([...mistakes.map(([line]) => line), ...silent, request("tools/list", { _meta })]);
  assert.deepEqual(
    answers.map((answer) => answer.error?.code),
    [...mistakes.map(([, code]) => code), undefined],
  );
  assert.deepEqual(answers[10].error.data, {
    supported: ["2026-07-28", "2025-11-25"],
    requested: "1900-01-01",
  });
  assert.equal(answers.at(-1).result.resultType, "complete");
});

test("an unusable target is a tool's error, and an unknown revision gets the latest with a handshake", () => {
  const [greeting, call] = exchange([
    request("initialize", { protocolVersion: "1999-01-01" }),
    request("tools/call", { name: "list_signals" }),
  ]);
  assert.equal(greeting.result.protocolVersion, "2025-11-25");
  assert.equal(call.result.isError, true);
});
