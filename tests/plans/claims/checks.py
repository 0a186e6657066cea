def says(context, value):
    return value


def asserts(context):
    assert context.workspace.is_dir()


def yields(context):
    yield context.workspace


def pair(context):
    return 1, 2
