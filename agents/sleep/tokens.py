"""For the trainer: the same template and the same tokens as when the model is served."""

import json
from pathlib import Path
from typing import Any

from agents.llm.chat import ChatFormat
from agents.llm.seam import Prompt
from agents.llm.trie import Tokens


class Tokeniser:
    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_truncation()
        about = json.loads((folder / "tokenizer_config.json").read_bytes())
        template = about.get("chat_template") or (folder / "chat_template.jinja").read_text(encoding="utf-8")
        bos, eos = (about.get(key) or "" for key in ("bos_token", "eos_token"))
        bos, eos = (token if isinstance(token, str) else token["content"] for token in (bos, eos))
        special = [token.content for token in self._tokenizer.get_added_tokens_decoder().values()]
        self.chat = ChatFormat(template, bos=bos, eos=eos, special=special)

    def split(self, text: str) -> Any:
        return self._tokenizer.encode(text, add_special_tokens=not text.startswith(self.chat.bos))

    def answered(self, prompt: Prompt, answer: str) -> Tokens:
        return tuple(self.split(self.chat.opening(prompt) + self.chat.defuse(prompt.prefill + answer)).ids)
