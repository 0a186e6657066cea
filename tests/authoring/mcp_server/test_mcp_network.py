import pytest

pytestmark = pytest.mark.fast

FETCH = "- {rpc: fetch, with: {url: 'https://api.example.test/now'}, equals: %s}\n"


def test_an_open_app_reaches_hosts_and_goes_offline(project, connect):
    app = "{stdio: [python3, '${{ project_dir }}/tools/fetcher.py']}"
    api = "{http: {hosts: api.example.test, routes: {/now: {body: sunny}}}}"
    project.write("e2e.yaml", f"network: closed\napps: {{fetcher: {app}}}\nfixtures: {{api: {api}}}\n")
    client = connect()
    client.call("open", app="fetcher")
    client.call("do", steps=FETCH % "sunny")
    client.call("check", that="Asked.", expect="{network: , process: all, pick: '[].status', equals: [200]}")
    client.call("do", steps="- offline: true\n" + FETCH % "failed")
