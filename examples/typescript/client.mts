// Writegate's tools from the TypeScript SDK.
//
// npm install && node client.mts

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

interface Verification {
  decision: "allow" | "block" | "unverified";
  clean_text: string;
  claims: { text: string; blocking: boolean; reason: string; fix: string }[];
}

const client = new Client({ name: "triager", version: "1.0.0" });
await client.connect(new StdioClientTransport({ command: "writegate", args: ["serve", "--db", "writegate-example.db"] }));

async function call<Result>(name: string, given: Record<string, string>): Promise<Result> {
  const result = await client.callTool({ name, arguments: { ...given, task: "OPS-212" } });
  if (result.isError) throw new Error(JSON.stringify(result.content));
  return result.structuredContent as Result;
}

try {
  const pods = "NAME      STATUS    RESTARTS\napi-7d9   Running   14";
  const { key } = await call<{ key: string }>("register_source", { content: pods, provenance: "live" });
  for (const restarts of [41, 14]) {
    const text = `Pod api-7d9 has restarted ${restarts} times [REF|${key}].`;
    const result = await call<Verification>("verify_write", { text, surface: "ticket" });
    console.log(`${result.decision.toUpperCase()}: ${result.clean_text}`);
    for (const claim of result.claims.filter((claim) => claim.blocking)) {
      console.log(`  why: ${claim.reason}\n  fix: ${claim.fix}`);
    }
  }
} finally {
  await client.close();
}
