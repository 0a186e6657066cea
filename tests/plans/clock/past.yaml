app: {electron: ../../samples/erring, clock: "2020-03-01T09:00:00Z"}
cases:
  - id: passed-a-cookie-lasts-as-long-as-was-meant
    what: Under a clock in the past, the app sets cookies that end in an hour, and one that ended an hour ago.
    why: By the real time, all of them have ended.
    how:
      - {eval: serve(), process: main}
      - eval: |
          document.cookie = `a=1; expires=${new Date(Date.now() + 3600_000).toUTCString()}`;
          document.cookie = `b=1; expires=${new Date(Date.now() - 3600_000).toUTCString()}`;
          cookieStore.set({name: 'c', value: '1', expires: Date.now() + 3600_000})
      - process: main
        eval: "main.webContents.session.cookies.set({url: origin(), name: 'd', value: '1', expirationDate: Date.now() / 1000 + 3600})"
    oracle: [{that: Those of an hour are there., expect: [{state: document.cookie, equals: "a=1; c=1; d=1"}]}]
