def says(context, value):
    return value


def asserts(context):
    assert context.workspace.is_dir()
