def double(context, call):
    return {"result": call["args"][0] * 2} if call["args"] else None
