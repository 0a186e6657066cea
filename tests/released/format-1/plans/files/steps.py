import base64

from e2eplan.api import Context

DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="


def look_around(context: Context, gate: str) -> dict:
    context.save("shop", context.names["vars"]["shop"])
    context.release(gate)
    context.note("looked around")
    context.save_image("dot", base64.b64decode(DOT))
    return {
        "folders": [str(context.home), str(context.user_data), str(context.workspace)],
        "in_time": 0 < context.seconds_left <= 60,
        "receipts": context.view("front")["receipts"],
    }


async def title(context: Context) -> str:
    return await context.page.title()


def double(context, request, state):
    return {"json": {"twice": request["json"]["n"] * 2}}
