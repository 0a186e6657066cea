"""The lists in `native`."""

LATER_NATIVE = ("trashed", "printed", "login_items", "protocols", "recent_documents", "updates", "launcher")
NATIVE = ("dialogs", "opened", "notifications", "menus", "downloads", *LATER_NATIVE)
DIALOG_FIELDS = ("kind", "title", "message", "detail", "buttons", "default_path", "answer")
