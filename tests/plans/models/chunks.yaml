app: {electron: ../../samples/app}
vars:
  # It reads only once the whole reply has come, when `fetch` would give it all in one chunk.
  read: >-
    (async (fetch, url) => {
      const ask = () => fetch(url + '/api/generate', {method: 'POST', body: '{"prompt": "Hi"}'});
      const reply = await ask();
      const copy = await reply.clone().text();
      const chunks = [];
      for await (const chunk of reply.body) chunks.push(chunk);
      const apart = chunks.map((chunk) => new TextDecoder().decode(chunk));
      return {
        whole: await new Blob(chunks).text() === copy,
        insideEvents: apart.filter((text) => !text.endsWith('\n')).length,
        insideCharacters: apart.filter((text) => text.endsWith('\ufffd')).length,
      };
    })
cases:
  - id: passed-chunks-reach-the-app-as-they-were-cut
    what: A page and the main process read a stream.
    why: An app that decodes each chunk by itself shows broken characters now and then.
    fixtures:
      llm: {model: {turns: [&turn {say: "Hello, 世界"}, *turn, *turn]}}
      tidy: {model: {chunks: whole, turns: [*turn]}}
    how:
      - {eval: "${{ vars.read }}(fetch, '${{ fixtures.llm.url }}')", save: page}
      - {eval: "${{ vars.read }}(fetch, '${{ fixtures.llm.url }}')", process: main, save: node}
      - {eval: "${{ vars.read }}(require('electron').net.fetch, '${{ fixtures.llm.url }}')", process: main, save: net}
      - {eval: "${{ vars.read }}(fetch, '${{ fixtures.tidy.url }}')", save: tidy}
    oracle:
      - that: Each of the three events is cut, and one of them inside a character.
        expect:
          - {expr: "[page, node, net]", every: {equals: {whole: true, insideEvents: 3, insideCharacters: 1}}}
          - {expr: tidy, equals: {whole: true, insideEvents: 0, insideCharacters: 0}}
