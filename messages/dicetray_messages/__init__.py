"""Text for people. It is English, and remembers how it was made, so that it can be said in another language.

A message's code is its English template, as in gettext. Its arguments are numbers, other messages, or plain
strings such as names, which are never translated. Adding or formatting strings gives a plain one again.
"""

from collections.abc import Iterable, Mapping

CONTEXT_END = "\x04"
"""As in gettext, it parts a code's context from its template."""
_CAPITAL = "{text:capital}"


class Message(str):
    code: str
    arguments: Mapping[str, object]


class Term(Message):
    """Babel cannot find its words in the source, so `built_in_terms` lists them."""


def say(template: str, /, **arguments: object) -> Message:
    """The template must be a literal. Its fields may have the formats `,`, `.1f`, `,.1f`, `.0%` and `.1%`."""
    return _message(template.format_map(arguments), template, arguments)


def plural(one: str, many: str, count: int, /, **arguments: object) -> Message:
    """Both templates may use `{count}`."""
    return say(one if count == 1 else many, count=count, **arguments)


def say_in(context: str, template: str, /, **arguments: object) -> Message:
    """For words that another language may not say alike in every place."""
    return _message(template.format_map(arguments), f"{context}{CONTEXT_END}{template}", arguments)


def term(context: str, text: str) -> Message:
    """Words that come from a game's definition, and not from a literal."""
    template = text.replace("{", "{{").replace("}", "}}")
    return _message(text, f"{context}{CONTEXT_END}{template}", {}, Term)


def joined(separator: str, parts: Iterable[object]) -> Message:
    """Whole sentences or the items of a list. The separator has no words, and empty parts are left out."""
    arguments = {f"_{number}": part for number, part in enumerate(each for each in parts if each != "")}
    if len(arguments) == 1 and isinstance(only := arguments["_0"], Message):
        return only
    template = separator.join(f"{{{name}}}" for name in arguments)
    return _message(template.format_map(arguments), template, arguments)


def face_in_words(face: str) -> str:
    return face if face.isdigit() else term("face", face)


def faces_in_words(faces: Iterable[str], separator: str = " ") -> Message:
    return joined(separator, map(face_in_words, faces))


def capital(text: str) -> Message:
    return _message(text[:1].upper() + text[1:], _CAPITAL, {"text": text})


def uncapital(text: str) -> str:
    """It undoes `capital`, so that a German noun keeps its own. Plain text is put in lower case."""
    inner = text.arguments["text"] if isinstance(text, Message) and text.code == _CAPITAL else text
    return inner if isinstance(inner, Message) else text.lower()


def message_of(error: BaseException) -> str:
    """Unlike `str`, this keeps the code of the message that it was raised with."""
    return error.args[0] if len(error.args) == 1 and isinstance(error.args[0], Message) else str(error)


def _message(text: str, code: str, arguments: Mapping[str, object], kind: type[Message] = Message) -> Message:
    message = kind(text)
    message.code, message.arguments = code, arguments
    return message
