"""What a person does with the mouse and the keys. Names and values are those of DOM events."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

Modifier = Literal["Alt", "Control", "Meta", "Shift"]


class Mouse(BaseModel):
    type: Literal["mouse"] = "mouse"
    kind: Literal["move", "down", "up"]
    x: float
    y: float
    button: int = 0  # 0 is the left one, 1 the middle one and 2 the right one
    clicks: int = 1
    modifiers: list[Modifier] = []


class Wheel(BaseModel):
    type: Literal["wheel"] = "wheel"
    x: float
    y: float
    dx: float = 0
    dy: float = 0
    modifiers: list[Modifier] = []


class Key(BaseModel):
    type: Literal["key"] = "key"
    kind: Literal["down", "up"]
    key: str
    code: str = ""
    modifiers: list[Modifier] = []


class Text(BaseModel):
    """A paste, or what an input method has composed."""

    type: Literal["text"] = "text"
    text: str


Input = Annotated[Mouse | Wheel | Key | Text, Field(discriminator="type")]
