"""Commands, requests and Python"""

import asyncio
import inspect
import os
import re
from typing import Annotated, Any, ClassVar, Literal, TypeGuard
from urllib.parse import unquote

from pydantic import BeforeValidator, Field

from e2eplan.base import limits
from e2eplan.base.errors import Crash, Failure
from e2eplan.base.hosts import check_url
from e2eplan.base.python_code import PythonFunction
from e2eplan.base.readings import body_fields, decoded, gathered, in_place_of_an_answer, value_of
from e2eplan.base.spec import Data, Text, as_list
from e2eplan.fixtures.rules import one_of
from e2eplan.language.compare import show
from e2eplan.language.doubts import Doubts
from e2eplan.language.judgements import Missing
from e2eplan.language.patterns import checked_by
from e2eplan.language.picks import apply_pick
from e2eplan.language.slips import Slips
from e2eplan.steps.core.context import StepContext
from e2eplan.steps.core.step import Action, Bare, Repeatable, step
from e2eplan.steps.engine.checking import weighed
from e2eplan.steps.files.paths import in_workspace, input_path

_REQUEST = re.compile(r"([A-Za-z]+) +(https?://\S.*)")
_FIRST_CRASH_CODE = 129  # a shell adds 128 to a signal's number, and the codes of Windows' exceptions are larger


@step
class RunCommand(Repeatable):
    """Runs a command, with no shell, in the sandbox. Yields `stdout`, `stderr` and `exit_code`."""

    run_: list[Text] = Field(alias="run", min_length=1)
    exits: Annotated[list[int], BeforeValidator(as_list, json_schema_input_type=int | list[int])] = [0]
    """The exit code, or codes, that it may end with."""
    env: dict[str, Text] = {}
    """More environment variables."""
    cwd: Text = "."
    """The folder that it starts in."""
    stdin: Text | None = None
    """Text for its standard input."""

    always_exists = True
    value_shape: ClassVar[Any] = dict.fromkeys(("stdout", "stderr", "exit_code"))
    _output: dict[str, bytearray]

    def without_matcher(self, value: Any) -> Bare:
        return Bare.DOUBTFUL if self.pick else Bare.HOLDS

    def is_textual(self) -> bool:
        return self.pick in ("stdout", "stderr")

    def so_far(self) -> list[str]:
        tails = (
            (name, data[-4000:].decode(errors="replace").splitlines()[-10:]) for name, data in self._output.items()
        )
        return [f"{name}: {line}" for name, lines in tails for line in lines]

    async def run(self, context: StepContext) -> Any:
        from e2eplan.system.processes import DEVNULL, PIPE, describe_exit

        self._output = {"stdout": bytearray(), "stderr": bytearray()}
        pipes = {"stdin": DEVNULL if self.stdin is None else PIPE, "stderr": PIPE}
        program, *arguments = self.run_
        if os.path.dirname(program) and (found := input_path(program, self, context)).exists():
            program = str(found)
        sandbox, cwd = (context.chosen or context.parts).sandbox, in_workspace(self.cwd, context)
        process = await context.parts.spawn(
            [program, *arguments], env=self.env, cwd=cwd, sandbox=sandbox, by="run", **pipes
        )

        async def collect(name: str) -> None:
            while chunk := await getattr(process, name).read(2**18):
                context.case.evidence.log("logs/run.log", chunk)
                self._output[name] += chunk
                if len(self._output[name]) > limits.MESSAGE_BYTES:
                    process.kill()
                    raise Failure(f"the command wrote more than {limits.MESSAGE_BYTES // 2**20} MB to {name}")

        readers = [asyncio.create_task(collect(name)) for name in self._output]
        try:
            if process.stdin and self.stdin is not None:
                process.stdin.write(self.stdin.encode())
                process.stdin.close()
            code = await process.wait()
            # What it left running in the background may hold its pipes for as long as the case lasts.
            await asyncio.wait(readers, timeout=0.25)
            await asyncio.gather(*(reader for reader in readers if reader.done() or process.emptied.is_set()))
        except BaseException:
            process.kill()
            raise
        if code not in self.exits:
            message = f"the command {describe_exit(code)}, not {' or '.join(map(str, self.exits))}"
            raise (Failure if 0 <= code < _FIRST_CRASH_CODE else Crash)(message, self.so_far())
        texts = {name: decoded(data, name) for name, data in self._output.items()}
        # To find nothing, as `grep` may, is no failure, and a program then has no complaint.
        if code and 0 in self.exits and texts["stderr"].value.strip() and not self.describes:
            why = f"the command {describe_exit(code)}: {show(texts['stderr'].value, 200)}"
            texts["stdout"] = in_place_of_an_answer(texts["stdout"], f"{why}; if that is meant, write `exits: {code}`")
        return gathered({**texts, "exit_code": code})


def _method_and_url(text: str) -> tuple[str, str]:
    if not (found := _REQUEST.fullmatch(text.strip())):
        raise ValueError(f"`{text}` must be a method and an address, as in `GET http://localhost:3000/items`")
    check_url(found[2])
    return found[1].upper(), found[2]


def _statuses(value: Any) -> Any:
    return value if value == "any" else as_list(value)


Status = Annotated[int, Field(ge=100, le=599)]


@step
class Request(Repeatable):
    """Sends `METHOD URL`. Yields `status`, `headers`, `json` and `body`."""

    request: Annotated[Text, checked_by(_method_and_url)]
    with_: Data = Field(None, alias="with")
    """The body, as JSON."""
    body: Text | None = None
    """The body, as it is."""
    headers: dict[str, Text] = {}
    """Headers to send."""
    status: Annotated[
        Literal["any"] | list[Status] | None,
        BeforeValidator(_statuses, json_schema_input_type=Literal["any"] | Status | list[Status]),
    ] = None
    """The status, or statuses, that it may get, or `any`. By default 400 or more fails, unless a matcher expects it."""
    always_exists = True
    checks_itself = False
    value_shape: ClassVar[Any] = dict.fromkeys(("status", "headers", "json", "body"))
    _one_body = one_of("with", "body")

    def without_matcher(self, value: Any) -> Bare:
        if isinstance(self.status, list) and not self.pick:
            return Bare.HOLDS
        return Bare.PROVES_NOTHING if self.pick or value["status"] >= 400 else Bare.DOUBTFUL

    def is_textual(self) -> bool:
        return self.pick is not None and self.pick.startswith(("body", "headers"))

    async def run(self, context: StepContext) -> Any:
        import httpx2

        from e2eplan.system.http_client import client_for

        method, url = _method_and_url(self.request)
        context.redacted({"url": url, "headers": self.headers})  # so that its tokens are masked in a reply too
        body, env = bytearray(), context.parts.through_proxy("request", {})
        context.parts.being_sent.append(sent := f"{unquote(url)} {self.body or ''}")
        try:
            async with (
                client_for(url, env.get("HTTPS_PROXY"), env.get("SSL_CERT_FILE")) as client,
                client.stream(method, url, json=self.with_, content=self.body, headers=self.headers) as reply,
            ):
                async for chunk in reply.aiter_bytes():
                    body += chunk
                    if len(body) > limits.MESSAGE_BYTES:
                        raise Failure(f"the reply is larger than {limits.MESSAGE_BYTES // 2**20} MB")
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
            raise Failure(f"{method} {url} failed: {error or type(error).__name__}") from None
        finally:
            context.parts.being_sent.remove(sent)
        context.redacted({"headers": dict(reply.headers)})
        fields = body_fields(body, reply.encoding or "utf-8")
        value = {"status": reply.status_code, "headers": dict(reply.headers), **fields}
        if not self._may_get(value, context):
            wanted = f", not {' or '.join(map(str, self.status))}" if self.status else ""
            details = [f"its body: {show(context.redacted(value_of(fields['body'])))}"] if body else []
            details += [] if self.status else [f"if that is expected, add `status: {reply.status_code}`"]
            raise Failure(f"{method} {url} answers {reply.status_code}{wanted}", details)
        status = reply.status_code
        is_meant = min(self.status) >= 300 if isinstance(self.status, list) else status >= 400 and not self.status
        if status >= 300 and not (is_meant or self.describes):
            why = f"the server answered {status}; if that is meant, write `status: {status}`"
            value |= {name: in_place_of_an_answer(field, why) for name, field in fields.items()}
        return gathered(value)

    def _may_get(self, value: dict[str, Any], context: StepContext) -> bool:
        if self.status is not None:
            return self.status == "any" or value["status"] in self.status
        if value["status"] < 400:
            return True
        # The step judges the status itself if a success, or another error, would come out differently.
        outcomes = [self._outcome(value | {"status": status}, context) for status in (value["status"], 200, 599)]
        differs = any(outcome != outcomes[0] for outcome in outcomes)
        return differs and bool(self.given or self.save or outcomes[0])

    def _outcome(self, value: dict[str, Any], context: StepContext) -> Any:
        if self.given and not self.has("golden"):
            return weighed(self, gathered(value), context, Doubts())[1].seen
        picked = apply_pick(self.pick, gathered(value), Slips()).value if self.pick else value
        if self.given or (self.pick and self.save):  # a golden file or a later step judges it
            return None if isinstance(picked, Missing) else picked
        return picked is True


@step
class Rpc(Repeatable):
    """Calls a method of a stdio or WebSocket app, and yields the result."""

    rpc: Text
    with_: Data = Field(None, alias="with")
    """The params."""
    fails: bool = False
    """The reply must be an error, which is yielded in place of a result."""
    wait: bool = True
    """False goes on at once and yields the request's `id`; the reply shows in `messages`."""
    needs = "rpc"

    def without_matcher(self, value: Any) -> Bare:
        if not self.wait or _is_a_tools_error(value):
            return Bare.PROVES_NOTHING
        return Bare.HOLDS if self.fails or value in (None, {}) else Bare.DOUBTFUL

    async def run(self, context: StepContext) -> Any:
        app = context.rpc_app
        if not self.wait:
            return {"id": await app.send_request(self.rpc, self.with_)}
        reply = await app.request(self.rpc, self.with_)
        if (reply.get("error") is not None) != self.fails:
            what = "a result, not an error" if self.fails else "an error"
            raise Failure(f"`{self.rpc}` was answered with {what}", [show(reply.get("error") or reply.get("result"))])
        answer = reply.get("error" if self.fails else "result")
        if _is_a_tools_error(answer) and not self.describes:
            cure = "if that is meant, say so beside it, as with `contains`, or with `like: {isError: true}`"
            why = f"the tool answered with an error: {show(answer.get('content'), 200)}; {cure}"
            return in_place_of_an_answer(answer, why)
        return answer


def _is_a_tools_error(result: Any) -> TypeGuard[dict[str, Any]]:
    """As an MCP server reports one."""
    return isinstance(result, dict) and result.get("isError") is True


@step
class Notify(Action):
    """Sends a notification to a stdio or WebSocket app."""

    notify: Text
    with_: Data = Field(None, alias="with")
    """The params."""
    needs = "rpc"

    async def run(self, context: StepContext) -> None:
        await context.rpc_app.notify(self.notify, self.with_)


@step
class Python(Repeatable):
    """Calls `file.py:function` as `function(context, **with)`, and yields what it returns."""

    python: PythonFunction
    with_: dict[str, Data] = Field({}, alias="with")
    """Its keyword arguments."""

    def without_matcher(self, value: Any) -> Bare:
        return Bare.PROVES_NOTHING if _never_ran(value) else super().without_matcher(value)

    async def run(self, context: StepContext) -> Any:
        from e2eplan.system.user_code import call_user_function

        value = await call_user_function(self.python, context, self.with_)
        if _never_ran(value) and not self.save:
            raise Failure("the function only made a generator, so none of its code ran; use `return`, not `yield`")
        return value


def _never_ran(value: Any) -> bool:
    return inspect.isgenerator(value) or inspect.isasyncgen(value) or inspect.iscoroutine(value)
