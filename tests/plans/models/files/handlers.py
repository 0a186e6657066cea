def shout(context, request):
    return request["user"].upper()


def nothing(context, request):
    return None
