"""Downloads a small Llama-style model with a SmolLM tokenizer, and writes it in llama.cpp's format.

    python to_gguf.py REPOSITORY OUT.gguf

llama.cpp's own converter needs PyTorch, and conda-forge's build leaves it out.
"""

import json
import struct
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf  # type: ignore[import-not-found]
import numpy  # type: ignore[import-not-found]
from huggingface_hub import hf_hub_download  # type: ignore[import-not-found]

Json = Any


def tensors(file: Path) -> Iterator[tuple[str, Any]]:
    """Reads safetensors by hand, because numpy has no bfloat16: it is the top half of a float32."""
    data = file.read_bytes()
    (length,) = struct.unpack_from("<Q", data)
    header = json.loads(data[8 : 8 + length])
    header.pop("__metadata__", None)
    for name, tensor in header.items():
        if tensor["dtype"] != "BF16":
            sys.exit(f"{name} is {tensor['dtype']}, and only BF16 is read")
        start, end = tensor["data_offsets"]
        halves = numpy.frombuffer(data, "<u2", (end - start) // 2, 8 + length + start)
        yield name, (halves.astype("<u4") << 16).view("<f4").reshape(tensor["shape"])


def add_shape(out: Any, config: Json) -> None:
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_block_count(config["num_hidden_layers"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])


def add_tokenizer(out: Any, config: Json, tokenizer: Json, chat_template: str) -> None:
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    kinds = gguf.TokenType
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(tokens)
    out.add_token_types([kinds.CONTROL if token in special else kinds.NORMAL for token in tokens])
    out.add_token_merges(tokenizer["model"]["merges"])
    out.add_bos_token_id(config["bos_token_id"])
    out.add_eos_token_id(config["eos_token_id"])
    out.add_add_bos_token(False)
    out.add_chat_template(chat_template)


def add_weights(out: Any, config: Json, file: Path) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    for name, weights in tensors(file):
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # llama.cpp rotates neighbouring rows of a head, and transformers its two halves.
            halves = weights.reshape(-1, 2, head_size // 2, weights.shape[1])
            weights = halves.swapaxes(1, 2).reshape(weights.shape)
        name = names.get_name(name, try_suffixes=(".weight",))
        if weights.ndim == 1:
            out.add_tensor(name, weights)
        else:
            kind = gguf.GGMLQuantizationType.Q8_0
            out.add_tensor(name, gguf.quantize(weights, kind), raw_dtype=kind)


def main(repository: str, target: str) -> None:
    def read(name: str) -> Json:
        return json.loads(Path(hf_hub_download(repository, name)).read_bytes())

    config = read("config.json")
    out = gguf.GGUFWriter(target, "llama")
    add_shape(out, config)
    chat_template = read("tokenizer_config.json")["chat_template"]
    add_tokenizer(out, config, read("tokenizer.json"), chat_template)
    add_weights(out, config, Path(hf_hub_download(repository, "model.safetensors")))
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
