import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const SECRET = `whsec_${Buffer.alloc(32, 7).toString("base64")}`;

/** A webhook that keeps each request, and answers with its current `status`, or never if that is 0. */
export async function receiverWith(status, headers = {}) {
  const receiver = { status, requests: [], taken: () => receiver.requests.filter((one) => one.status === 200) };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    receiver.requests.push({ path: request.url, headers: request.headers, body, status: receiver.status });
    if (receiver.status) response.writeHead(receiver.status, { location: "/elsewhere", ...headers }).end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(receiver, { url: `http://127.0.0.1:${server.address().port}/alarms` });
}
