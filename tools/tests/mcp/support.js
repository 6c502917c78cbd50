import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Target } from "../target_folder.js";

export const REVISIONS = ["2025-11-25", "2026-07-28"];

/** Each is planted where only some roles may look. */
export const SOURCE = "planted_in_source";
export const EXPECTED = 86421357;
export const REASONING = "planted in the reasoning";

export const doubling = (id, input, expected) => ({
  case_id: id,
  req_id: "REQ-1",
  quote: "twice the input",
  title: REASONING,
  description: REASONING,
  steps: [
    { type: "SET", signal: "In", value: input },
    { type: "WAIT_TIME", value: 0.1 },
  ],
  evals: [{ op: "eq", signal: "Out", expected }],
});

/** One requirement, an ECU in ecu/ that meets it, a plant, and no case. */
export function makeTarget(context) {
  const target = new Target(context);
  target.write(
    "requirements.md",
    "# Terms\nAt once is 10 ms.\n\n## REQ-1 Doubling\nThe output is twice the input.\n",
  );
  target.write(
    "ecu/ecu.c",
    `#warning ${SOURCE}\nint ${SOURCE}, out;\nvoid Step(void) { out = 2 * ${SOURCE}; }\n`,
  );
  const tasks = [{ call: "Step", period: 0.001 }];
  const ecu = {
    name: "ecu",
    kind: "vecu",
    sources: ["ecu/*.c"],
    tasks,
    inputs: { In: SOURCE },
    outputs: { Out: "out" },
  };
  const roller = { name: "roller", kind: "dyno", inputs: { Pedal: "pedal" }, outputs: { Speed: "speed" } };
  const signals = {
    In: { type: "i32" },
    Out: { type: "i32" },
    Pedal: { type: "f64" },
    Speed: { type: "f64" },
  };
  target.write("target.json", {
    format: 1,
    name: "t",
    wall_limit: 120,
    requirements: "requirements.md",
    signals,
    components: [ecu, roller],
  });
  return target;
}

/** The official client, which also holds each reply against its tool's output schema. `heard` is all that the server said. */
export async function connect(target, role, revision, launch = ["mcp", "--role", role]) {
  const versionNegotiation = { mode: revision === REVISIONS[0] ? "legacy" : { pin: revision } };
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation });
  const transport = new StdioClientTransport({
    command: process.env.SILS,
    args: launch,
    cwd: target.folder,
    stderr: "pipe",
  });
  const session = { client, heard: "" };
  transport.stderr.on("data", (text) => (session.heard += text));
  await client.connect(transport);
  target.context.after(() => client.close());
  assert.equal(client.getNegotiatedProtocolVersion(), revision);
  session.tools = (await client.listTools()).tools.map((tool) => tool.name);
  const send = async (name, args, options) => {
    const result = await client.callTool({ name, arguments: args }, options);
    session.heard += JSON.stringify(result);
    return result;
  };
  session.call = async (name, args = {}, options = undefined) => {
    const result = await send(name, args, options);
    assert.equal(result.isError, false, result.content[0].text);
    assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent);
    return result.structuredContent;
  };
  session.refuses = async (name, args, cause) => {
    const result = await send(name, args);
    assert.equal(result.isError, true, JSON.stringify(args));
    assert.match(result.content[0].text, cause);
  };
  return session;
}
