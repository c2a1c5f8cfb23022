import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** Serves one path of a model's API on loopback. `eventsFor` gives the events that answer a request's body, by type. */
export async function serveEvents(path, eventsFor) {
  const server = createServer(async (request, response) => {
    if (!path.test(request.url)) return response.writeHead(404).end("{}");
    const events = await eventsFor(await json(request));
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const [type, data] of Object.entries(events)) {
      response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}
