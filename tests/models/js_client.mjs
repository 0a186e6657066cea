// Talks to a model fixture through Google's and Ollama's own SDKs and the Vercel AI SDK, and writes what it got.
// Usage: js_client.mjs URL FILE. Each client holds the same conversation, streamed and not.
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";

const load = createRequire(new URL("../../fixtures/third-party/", import.meta.url));
const { GoogleGenAI } = load("@google/genai");
const { Ollama } = load("ollama");
const ai = load("ai");

const url = process.argv[2];
const apiKey = "not-a-real-key";
const schema = { type: "object", properties: { city: { type: "string" } } };
const google = new GoogleGenAI({ apiKey, httpOptions: { baseUrl: url } });
const ollama = new Ollama({ host: url });
const joined = (items, read) => items.map((item) => read(item) ?? "").join("");

async function all(items) {
  const found = [];
  for await (const item of items) found.push(item);
  return found;
}

async function askGemini(stream) {
  const tools = [{ functionDeclarations: [{ name: "weather", parametersJsonSchema: schema }] }];
  const chat = google.chats.create({ model: "m", config: { tools, systemInstruction: "Be brief." } });
  const send = async (message) =>
    stream ? all(await chat.sendMessageStream({ message })) : [await chat.sendMessage({ message })];
  const first = await send("Weather?");
  const parts = first.flatMap((chunk) => chunk.candidates[0].content.parts);
  const calls = first.flatMap((chunk) => chunk.functionCalls ?? []);
  const last = await send(calls.map(({ id, name }) => ({ functionResponse: { id, name, response: { output: "sunny" } } })));
  const usage = first.at(-1).usageMetadata;
  return {
    reasoning: joined(parts, (part) => (part.thought ? part.text : "")),
    text: joined(parts, (part) => (part.thought ? "" : part.text)),
    calls: calls.map((call) => [call.name, call.args]),
    usage: [usage.promptTokenCount, usage.candidatesTokenCount],
    last: joined(last, (chunk) => chunk.text),
  };
}

async function askOllama(stream) {
  const tools = [{ type: "function", function: { name: "weather", parameters: schema } }];
  const messages = [{ role: "user", content: "Weather?" }];
  const send = async () => {
    const reply = await ollama.chat({ model: "m", messages, tools, stream });
    return stream ? all(reply) : [reply];
  };
  const first = await send();
  const text = joined(first, (chunk) => chunk.message.content);
  const calls = first.flatMap((chunk) => chunk.message.tool_calls ?? []).map((call) => call.function);
  messages.push({ role: "assistant", content: text, tool_calls: calls.map((call) => ({ function: call })) });
  messages.push(...calls.map((call) => ({ role: "tool", tool_name: call.name, content: "sunny" })));
  return {
    reasoning: joined(first, (chunk) => chunk.message.thinking),
    text,
    calls: calls.map((call) => [call.name, call.arguments]),
    usage: [first.at(-1).prompt_eval_count, first.at(-1).eval_count],
    last: joined(await send(), (chunk) => chunk.message.content),
  };
}

const askThrough = (model) => async (stream) => {
  const tools = { weather: ai.tool({ inputSchema: ai.jsonSchema(schema), execute: async () => "sunny" }) };
  const request = { model, tools, prompt: "Weather?", stopWhen: ai.stepCountIs(2), maxRetries: 0 };
  const [first, last] = await (await (stream ? ai.streamText(request) : ai.generateText(request))).steps;
  return {
    reasoning: first.reasoningText,
    text: first.text,
    calls: first.toolCalls.map((call) => [call.toolName, call.input]),
    usage: [first.usage.inputTokens, first.usage.outputTokens],
    last: last.text,
  };
};

const v1 = { apiKey, baseURL: `${url}/v1` };
const aiOpenai = load("@ai-sdk/openai").createOpenAI(v1);
const aiGoogle = load("@ai-sdk/google").createGoogleGenerativeAI({ apiKey, baseURL: `${url}/v1beta` });
const clients = {
  gemini: askGemini,
  ollama: askOllama,
  "ai-responses": askThrough(aiOpenai.responses("m")),
  "ai-chat": askThrough(aiOpenai.chat("m")),
  "ai-google": askThrough(aiGoogle("m")),
  "ai-anthropic": askThrough(load("@ai-sdk/anthropic").createAnthropic(v1)("m")),
  "ai-xai": askThrough(load("@ai-sdk/xai").createXai(v1).chat("m")),
  "ai-groq": askThrough(load("@ai-sdk/groq").createGroq(v1)("m")),
  "ai-mistral": askThrough(load("@ai-sdk/mistral").createMistral(v1)("m")),
  "ai-openrouter": askThrough(load("@openrouter/ai-sdk-provider").createOpenRouter(v1).chat("m")),
};
const talks = {};
for (const [name, ask] of Object.entries(clients)) talks[name] = [await ask(false), await ask(true)];

const refusal = (error) => [error.status ?? error.status_code, error.message];
const errors = [
  await google.models.generateContent({ model: "m", contents: "Again" }).catch(refusal),
  await ollama.generate({ model: "m", prompt: "Again" }).catch(refusal),
  await ollama.show({ model: "absent" }).catch(refusal),
];
const generated = joined(await all(await ollama.generate({ model: "m", prompt: "Go", stream: true })), (it) => it.response);
const values = ["the red cat", "a red cat", "tax law", "the red cat"];
const embeddings = [
  (await google.models.embedContent({ model: "e", contents: values })).embeddings.map((each) => each.values),
  (await ollama.embed({ model: "e", input: values })).embeddings,
  (await ai.embedMany({ model: aiOpenai.embedding("e"), values })).embeddings,
  (await ai.embedMany({ model: aiGoogle.embedding("e"), values })).embeddings,
];
const beside = {
  models: [(await all(await google.models.list())).map((it) => it.name), (await ollama.list()).models.map((it) => it.name)],
  tokens: (await google.models.countTokens({ model: "m", contents: "Hello" })).totalTokens,
  capabilities: (await ollama.show({ model: "small" })).capabilities,
  loaded: (await ollama.chat({ model: "small", messages: [] })).done_reason,
};
writeFileSync(process.argv[3], JSON.stringify({ talks, errors, generated, embeddings, ...beside }));
