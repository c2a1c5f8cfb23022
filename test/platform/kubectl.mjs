// Stands in for kubectl. The folder CLUSTER has the pod's port and the Secret, and gets a line for each run.
import { appendFileSync, readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import process from "node:process";

const args = process.argv.slice(2);
const file = (name) => `${process.env.CLUSTER}/${name}`;
appendFileSync(file("runs"), `${process.pid} ${args.join(" ")}\n`);
if (args[0] === "get") process.stdout.write(readFileSync(file("secret")).toString("base64"));
else if (args[1] !== "service/java") {
  process.stderr.write(`Error from server (NotFound): ${args[1]} not found\n`);
  process.exitCode = 1;
} else {
  // Like the real one, it keeps to the pod that it found first, and still accepts connections once that is gone.
  const port = Number(readFileSync(file("port"), "utf8"));
  const server = createServer((client) => {
    const pod = connect(port, "127.0.0.1");
    client.pipe(pod).pipe(client);
    pod.on("error", () => client.destroy());
    client.on("error", () => pod.destroy());
  });
  server.listen(0, "127.0.0.1", () =>
    process.stdout.write(`Forwarding from 127.0.0.1:${server.address().port} -> 8092\n`),
  );
}
