import { expect, test } from 'vitest';
import type { SymbolGraph } from '../../src/impact/graph/graph.js';
import { loadGraph } from '../../src/impact/graph/load.js';
import { identityOf } from '../../src/impact/graph/symbols.js';
import { memoryTree } from '../../src/repo/memory-tree.js';
import { memoryWorkspace } from '../support/repository.js';
import { edited, family, selectedBy, type Edits } from './support.js';

const FILES = {
  'featuremap.yaml': 'entry: shop/api.py\n',
  'pyproject.toml': '[project]\nname = "shop"\n',
  'shop/__init__.py': '',
  'shop/api.py': `from contextlib import asynccontextmanager
from fastapi import APIRouter, Depends, FastAPI
from shop import pets, toys
from shop.auth import check_key
from shop.storage import Disk

@asynccontextmanager
async def lifespan(app):
    Disk().open()
    app.state.anything.close()
    yield

def create_app():
    app = FastAPI(lifespan=lifespan)
    guards = [Depends(check_key)]
    private = APIRouter(dependencies=guards)
    private.include_router(toys.router)
    app.include_router(pets.router)
    app.include_router(private)
    return app

app = create_app()
`,
  'shop/auth.py': `def check_key(key: str):\n    assert key == "k"\n`,
  'shop/pets.py': `from fastapi import APIRouter
from .lib import with_tax
from .models import Pet

router = APIRouter(prefix="/pets")

@router.post("")
def add(pet: Pet):
    """Adds a pet."""
    return with_tax(pet.price)

@router.get("/count", status_code=200)
def count():
    from .lib.counting import total
    return total()
`,
  'shop/toys.py': `from fastapi import APIRouter, Depends
import shop.lib.text
from .storage import Box, Shelf

router = APIRouter()

@router.get("/toys")
def toys(shelf: Shelf = Depends(Shelf)):
    return shop.lib.text.slug(shelf.load())

@router.get("/boxes")
def boxes(kind: str):
    box = Box()
    return box.close(), box.describe(kind)
`,
  'shop/models.py': `from pydantic import BaseModel, field_validator

class Collar(BaseModel):
    size: int = 1

class Leash(Collar):
    length: int = 2

class Pet(BaseModel):
    price: float
    collar: Collar

    @field_validator("price")
    def positive(cls, value):
        return abs(value)

    def unused(self):
        return "nothing"
`,
  'shop/storage.py': `class Shelf:
    def load(self):
        return "shelf"

class TallShelf(Shelf):
    def load(self):
        return "tall"

class Disk:
    def open(self):
        return "opened"

    def load(self):
        return "disk"

class Box:
    def close(self):
        return "closed"

    def describe(self, kind):
        return getattr(self, "as_" + kind)()

    def as_text(self):
        return "box"
`,
  'shop/lib/__init__.py': `from .tax import *\n`,
  'shop/lib/tax.py': `import sys

if sys.platform == "linux":
    RATE = 0.2
else:
    RATE = 0.3

def with_tax(price):
    return price * (1 + RATE)

if __name__ == "__main__":
    print(with_tax(1))
`,
  'shop/lib/text.py': `def slug(name):\n    return name.lower()\n`,
  'shop/lib/counting.py': `def total():\n    return 3\n`,
  ...family('F01', ['POST /pets'], { source: ['shop/pets.py'] }),
  ...family('F02', ['GET /pets/count'], { source: ['shop/pets.py'] }),
  ...family('F03', ['GET /toys']),
  ...family('F04', ['GET /boxes']),
};

test.each<[string, Edits, string]>([
  ['one handler of a shared router file', { 'shop/pets.py': ['pet.price', 'pet.price + 1'] }, 'F01'],
  ["a handler's decorator", { 'shop/pets.py': ['200', '201'] }, 'F02'],
  ['a docstring, a comment and quotes', { 'shop/pets.py': ['"""Adds a pet."""', "'''Adds one.'''  # Really."] }, ''],
  ['a constant behind a star import', { 'shop/lib/tax.py': ['0.3', '0.4'] }, 'F01'],
  ['the test that chooses a constant', { 'shop/lib/tax.py': ['linux', 'darwin'] }, 'F01'],
  ['the script block of a library', { 'shop/lib/tax.py': ['with_tax(1)', 'with_tax(2)'] }, ''],
  ['a function by its dotted name', { 'shop/lib/text.py': ['lower', 'upper'] }, 'F03'],
  ['a module that a handler imports', { 'shop/lib/counting.py': ['3', '4'] }, 'F02'],
  ['deleting it', { 'shop/lib/counting.py': null }, 'F02'],
  ['a model inside the body model', { 'shop/models.py': ['= 1', '= 5'] }, 'F01'],
  ['a subclass of that model', { 'shop/models.py': ['= 2', '= 5'] }, 'F01'],
  ['a validator', { 'shop/models.py': ['abs', 'round'] }, 'F01'],
  ['a method that nothing calls', { 'shop/models.py': ['nothing', 'little'] }, ''],
  ["a router's dependency", { 'shop/auth.py': ['"k"', '"key"'] }, 'F03 F04'],
  ['the list of dependencies', { 'shop/api.py': ['[Depends(check_key)]', '[]'] }, 'F03 F04'],
  ['a method of an annotated parameter', { 'shop/storage.py': ['"shelf"', '"rack"'] }, 'F03'],
  ['an override of it', { 'shop/storage.py': ['"tall"', '"high"'] }, 'F03'],
  ['a method of that name in an unrelated class', { 'shop/storage.py': ['"disk"', '"tape"'] }, ''],
  ['a method that getattr may reach', { 'shop/storage.py': ['"box"', '"crate"'] }, 'F04'],
  [
    'a method that start-up names, of a class that it does not use',
    { 'shop/storage.py': ['"closed"', '"shut"'] },
    'F04',
  ],
  ['a method that the lifespan calls', { 'shop/storage.py': ['"opened"', '"ready"'] }, 'all'],
  ["a package's side effect", { 'shop/__init__.py': 'import os\nos.umask(0)\n' }, 'all'],
  ['the manifest', { 'pyproject.toml': ['shop', 'store'] }, 'all'],
  ['tests', { 'tests/test_pets.py': 'assert 1', 'shop/conftest.py': 'x = 1' }, ''],
])('FastAPI: %s', async (_, edits, expected) => {
  expect(await selectedBy(FILES, edits)).toBe(expected);
});

test('a model that only a base class parses belongs to the route that parses it', async () => {
  const files = edited(FILES, {
    'shop/pets.py': ['return total()', 'from .models import Collar\n    return Collar.model_validate(total())'],
  });
  expect(await selectedBy(files, { 'shop/models.py': ['= 2', '= 5'] })).toBe('F01 F02');
});

const CRATE = 'class Crate(Box):\n    def close(self):\n        return 1\n\nclass Box:';

test.each<[string, Edits]>([
  ['a body', { 'shop/storage.py': ['"shelf"', 'Box().close()'] }],
  ['a new function', { 'shop/lib/tax.py': ['def with_tax', 'def first():\n    pass\n\ndef with_tax'] }],
  ['a method that others name', { 'shop/storage.py': ['def close', 'def shut'] }],
  [
    'a method that getattr reaches',
    { 'shop/storage.py': ['    def as_text', '    def as_csv(self):\n        pass\n\n    def as_text'] },
  ],
  ['a subclass', { 'shop/storage.py': ['class Box:', CRATE] }],
  ['a re-export', { 'shop/lib/__init__.py': 'from .tax import *\nfrom .text import slug as with_tax\n' }],
  ['a class that becomes an alias', { 'shop/storage.py': ['class Box:', 'Box = Disk\n\nclass Other:'] }],
])('a graph that is patched from the cache equals one that is linked anew: %s', async (_, edits) => {
  const edges = (graph: SymbolGraph) =>
    graph.symbols.map((symbol) => {
      const { symbols, called, guesses } = graph.uses(symbol);
      return [identityOf(symbol), symbols.map(identityOf), called.map(identityOf), guesses];
    });
  const warm = await memoryWorkspace(FILES);
  edges(await loadGraph(warm));
  const patched = await loadGraph({ ...warm, tree: memoryTree(edited(FILES, edits)) });
  expect(edges(patched)).toEqual(edges(await loadGraph(await memoryWorkspace(edited(FILES, edits)))));
});
