"""Looks at one picture: `python -m agents.llm.vision_process`, with JSON on standard input and on standard output."""

import base64
import io
import json
import sys
from typing import Any


def look(job: dict[str, Any]) -> dict[str, Any]:
    import torch
    from PIL import Image
    from transformers import AutoTokenizer, Idefics3ForConditionalGeneration, Idefics3Processor

    # By its module: the package's own name for it asks for torchvision, which it does not use.
    from transformers.models.idefics3.image_processing_pil_idefics3 import Idefics3ImageProcessorPil

    torch.set_num_threads(job["threads"])
    settings, _ = Idefics3Processor.get_processor_dict(folder := job["folder"])
    parts = Idefics3ImageProcessorPil.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    processor = Idefics3Processor(*parts, settings["image_seq_len"], settings["chat_template"])
    model = Idefics3ForConditionalGeneration.from_pretrained(folder, dtype=torch.float32)
    turn = {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": job["question"]}]}
    # One tile. Left alone, the processor enlarges the picture and reads up to seventeen.
    asked = processor(
        text=processor.apply_chat_template([turn], add_generation_prompt=True),
        images=[Image.open(io.BytesIO(base64.b64decode(job["jpeg"])))],
        do_image_splitting=False,
        size=dict(processor.image_processor.max_image_size),
        return_tensors="pt",
    )
    read = asked["input_ids"].shape[1]
    written = model.generate(**asked, max_new_tokens=job["tokens"], do_sample=False)[0, read:]
    return {"text": processor.decode(written, skip_special_tokens=True), "read": read, "written": len(written)}


if __name__ == "__main__":
    print(json.dumps(look(json.load(sys.stdin))))
