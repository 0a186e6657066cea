"""The module that declares each built-in verb, in the order of the reference."""

_FAMILIES = {
    "pointer": "click hover drag scroll",
    "keys": "fill type press check select",
    "transfers": "upload drop paste",
    "page": "goto reload media eval screenshot",
    "desktop": "focus close resize menu",
    "system": "shortcut tray launch trays",
    "lifecycle": "start stop restart",
    "clock": "advance",
    "replies": "answer release",
    "network": "offline network",
    "files": "write copy remove sql rows file tree",
    "commands": "run request rpc notify python",
    "scripting": "script",
    "structure": "use group retry when verify skip each always sometime",
    "elements": "visible showing hidden enabled disabled checked focused "
    "text texts value attributes count style box aria",
    "pixels": "pixels",
    "screens": "screen",
    "app_probes": "state windows native clipboard console log messages fixture expr",
}
MODULES = {verb: f"e2eplan.steps.verbs.{family}" for family, verbs in _FAMILIES.items() for verb in verbs.split()}
