"""The lists in `native`."""

NATIVE = (
    *("dialogs", "opened", "notifications", "menus", "downloads", "trashed", "printed"),
    *("login_items", "protocols", "recent_documents", "updates", "launcher"),
)
DIALOG_FIELDS = ("kind", "title", "message", "detail", "buttons", "default_path", "answer")
