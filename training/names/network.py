"""The name finder's network in PyTorch. `skmt.tagger.names.network` describes it, and runs it without."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, pad, relu

from ontology.arrays.tables import Tables
from ontology.arrays.types import Integers, Stored, Vectors
from skmt.tagger.names.inputs import AFFIXES, DOCUMENT_INPUTS, ECHOES, LAYOUTS, REACH, TokenInputs, WordInputs
from skmt.tagger.names.lists import PHRASE_CODES, SORTS
from skmt.tagger.names.network import LATER_LAYERS, SHARED, SIDE, STARTS
from skmt.tagger.text.parts_of_speech import TAGS

_WIDTH, _WORD_UNITS, _UNITS = 32, 128, 64
_VECTOR_SCALE = 6.0
"""Brings a unit vector's numbers near the size of the other inputs."""
_DROPOUT = 0.1
_FORGOTTEN = 0.15
"""The share of words that a step sees as if no list had them, since users' names are on none."""


class TrainedNetwork(nn.Module):
    def __init__(self, example: WordInputs, common_words: int) -> None:
        super().__init__()
        self._dimensions = example.vectors.shape[1]
        self.word_hidden = nn.Linear(
            self._dimensions + example.spelling.shape[1] + example.listed.shape[1], _WORD_UNITS
        )
        self.word_output = nn.Linear(_WORD_UNITS, _WIDTH, bias=False)
        self.common_words, self.affixes, self.layouts = _table(common_words), _table(AFFIXES), _table(LAYOUTS)
        self.tags, self.codes, self.echoes = _table(len(TAGS)), _table(PHRASE_CODES), _table(ECHOES, _UNITS)
        # What the layouts that share a look have in common, which the rare ones could not learn alone.
        self.looks = _table(LAYOUTS // 15)
        self.first, self.topic = (
            nn.Linear((2 * REACH + 1) * _WIDTH, _UNITS),
            nn.Linear(DOCUMENT_INPUTS, _UNITS, bias=False),
        )
        self.second, self.third = (nn.Linear(_UNITS + 2 * SIDE + SHARED, _UNITS) for _ in LATER_LAYERS)
        self.output = nn.Linear(_UNITS, STARTS + 1)

    def forward(self, words: WordInputs, rows: Integers, tokens: TokenInputs, topics: Vectors) -> Tensor:
        """`rows` has the row of `words` for each near token, and `topics` a row for each judged one."""
        near = (
            _rows(self._embed(words), rows)
            + _rows(self._layouts(), tokens.layouts)
            + _rows(self._roles(), tokens.roles)
        )
        windows = _rows(pad(self._thinned(near), (0, 0, 1, 0)), tokens.windows).flatten(1)
        context = self.topic(dropout(torch.from_numpy(topics), 0.3, self.training)) + _rows(self.echoes, tokens.echoes)
        states = relu(self.first(windows) + context)
        same_word = torch.from_numpy(tokens.same_word)[:, None].expand(-1, SHARED)
        for layer in (self.second, self.third):
            seen = self._thinned(states)
            sides = _rows(pad(seen[:, :SIDE], (0, 0, 1, 0)), tokens.sides).flatten(1)
            highest = torch.zeros(int(tokens.same_word.max()) + 1, SHARED)
            highest = highest.scatter_reduce(0, same_word, states[:, -SHARED:], "amax")
            states = states + relu(layer(torch.cat([seen, sides, _rows(highest, tokens.same_word)], 1)))
        scores: Tensor = self.output(states)
        return scores

    def tables(self) -> dict[str, Stored]:
        """As `NameNetwork` reads them."""
        tables = {name: each.T if name.endswith("weight") else each for name, each in self.state_dict().items()}
        tables |= {"layouts": self._layouts(), "roles": self._roles()}
        tables["word_hidden.weight"] = tables["word_hidden.weight"].clone()
        tables["word_hidden.weight"][: self._dimensions] *= _VECTOR_SCALE
        return {
            name: np.ascontiguousarray(each.detach().numpy(), np.float16)
            for name, each in tables.items()
            if name not in ("looks", "tags", "codes")
        }

    def start_from(self, model: Tables, places: Integers, word_rows: Integers) -> None:
        """Take over another language's `tables`. `places` are those of its words among this one's `word_rows`."""
        state = {name: torch.zeros_like(each) for name, each in self.state_dict().items()}
        given = {name: torch.tensor(each).float() for name, each in model.items() if each.dtype == np.float16}
        given = {name: each.T if name.endswith("weight") else each for name, each in given.items()}
        roles, hidden = given.pop("roles").view(PHRASE_CODES, len(TAGS), -1), given.pop("word_hidden.weight")
        state["common_words"][word_rows[places].astype(int)] = given.pop("common_words")[
            model["word_rows"][:-1].astype(int)
        ]
        state["common_words"][0] = 0
        hidden[:, : self._dimensions] /= _VECTOR_SCALE
        # Further counts for each word follow the parts of names, in both halves of `WordInputs.listed`.
        columns, further = np.arange(hidden.shape[1]), (self.word_hidden.in_features - hidden.shape[1]) // 2
        half = 2 + model["name_parts"].shape[1] + SORTS
        moves = (columns >= len(columns) - SORTS - half).astype(int) + (columns >= len(columns) - SORTS)
        state["word_hidden.weight"][:, columns + further * moves] = hidden
        self.load_state_dict(state | given | {"codes": roles[:, 0], "tags": roles[0] - roles[0, 0]})

    def _embed(self, words: WordInputs) -> Tensor:
        listed, named, spelt = (torch.rand(3, len(words.rows), 1) >= _FORGOTTEN * self.training).unbind()
        vectors = self._thinned(torch.from_numpy(words.vectors) * _VECTOR_SCALE)
        # Only a word that is not a common one can be missing from the lists.
        listed = listed | torch.from_numpy(words.rows > 0)[:, None]
        inputs = torch.cat([vectors, torch.from_numpy(words.spelling), torch.from_numpy(words.listed) * listed], 1)
        embedded: Tensor = self.word_output(self._thinned(relu(self.word_hidden(inputs))))
        return (
            embedded + _rows(self.common_words, words.rows) * named + _rows(self.affixes, words.affixes).sum(1) * spelt
        )

    def _layouts(self) -> Tensor:
        return self.layouts + self.looks.repeat_interleave(LAYOUTS // len(self.looks), 0)

    def _roles(self) -> Tensor:
        return (self.codes[:, None] + self.tags).flatten(0, 1)

    def _thinned(self, values: Tensor) -> Tensor:
        """Dropout, with NumPy's random bytes, which cost a tenth of PyTorch's numbers."""
        if not self.training:
            return values
        kept = np.frombuffer(_CHANCE.bytes(values.numel()), np.uint8).reshape(values.shape) >= round(256 * _DROPOUT)
        return values * torch.from_numpy(kept * np.float32(1 / (1 - _DROPOUT)))


_CHANCE = np.random.default_rng(0)


def _table(rows: int, width: int = _WIDTH) -> nn.Parameter:
    return nn.Parameter(torch.randn(rows, width) * 0.02)


def _rows(table: Tensor, rows: Integers) -> Tensor:
    return table.index_select(0, torch.from_numpy(rows.ravel())).view(*rows.shape, -1)
