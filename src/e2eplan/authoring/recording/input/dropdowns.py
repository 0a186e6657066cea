"""The list of a `<select>`, which the system draws outside the page, so that it is put to the person as a question."""

from e2eplan.authoring.recording.input.questions import Questions
from e2eplan.authoring.recording.input.transcript import Transcript
from e2eplan.authoring.recording.targets.naming import target_of
from e2eplan.authoring.recording.targets.spots import Spot
from e2eplan.authoring.recording.written import literal
from e2eplan.session.context import RunContext


async def ask_for_option(context: RunContext, spot: Spot, transcript: Transcript, questions: Questions) -> None:
    await spot.element.focus()
    options = await spot.ask("options")

    async def take(reply: int | None) -> None:
        if reply is None:
            return
        option = options[reply]
        # A step takes the first option that has its text as label or as value.
        others = {text for other in options[:reply] for text in (other["label"], other["value"])}
        text = next((text for text in (option["label"], option["value"]) if text not in others), None)
        if text is not None and transcript.recording and (target := await target_of(context, spot)):
            transcript.add(context, {"select": target, "with": literal(text, context)})
        else:
            transcript.missed("The choice", "nothing tells it from the others")
        await spot.element.select_option(index=option["index"], timeout=2000)

    labels = [context.redacted(option["label"]) for option in options]
    questions.ask(context.window_app, "select", "Choose an option", labels, take)


async def ask_for_colour(context: RunContext, spot: Spot, transcript: Transcript, questions: Questions) -> None:
    async def take(reply: str | None) -> None:
        if reply is not None:
            target = await target_of(context, spot)
            await spot.element.fill(colour := reply.strip().lower(), timeout=2000)
            if target is None:
                transcript.missed("The colour", "no target finds that element alone")
            else:
                transcript.add(context, {"fill": target, "with": colour})

    questions.ask(context.window_app, "select", "Give a colour, such as #ff8800", "text", take)
