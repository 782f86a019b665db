// Runs a fixed script on the Lua interpreter. It is made of small calls: Lua to
// Lua, Lua to C and back, methods, metamethods and coroutines.
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <stdio.h>

static const char script[] =
    "local function fib(n)\n"
    "  if n < 2 then return n end\n"
    "  return fib(n - 1) + fib(n - 2)\n"
    "end\n"
    "local Point = {}\n"
    "Point.__index = Point\n"
    "local function point(x, y) return setmetatable({x = x, y = y}, Point) "
    "end\n"
    "function Point.__add(a, b) return point(a.x + b.x, a.y + b.y) end\n"
    "function Point:norm() return math.abs(self.x) + math.abs(self.y) end\n"
    "local at, far = point(0, 0), 0\n"
    "for i = 1, 300000 do\n"
    "  at = at + point(i % 7 - 3, i % 5 - 2)\n"
    "  far = math.max(far, at:norm())\n"
    "end\n"
    "local words, seed = {}, 1\n"
    "for i = 1, 40000 do\n"
    "  seed = seed * 16807 % 2147483647\n"
    "  table.insert(words, string.format('%x', seed):upper())\n"
    "end\n"
    "table.sort(words, function(a, b) return a:byte(2) < b:byte(2) end)\n"
    "local next_word = coroutine.wrap(function()\n"
    "  for word in table.concat(words, ' '):gmatch('%w+') do\n"
    "    coroutine.yield(word)\n"
    "  end\n"
    "end)\n"
    "local digits = 0\n"
    "for word in next_word do\n"
    "  digits = digits + select(2, word:gsub('%d', ''))\n"
    "end\n"
    "print(fib(30), far, digits)\n";

int main(void) {
  lua_State *lua = luaL_newstate();
  luaL_openlibs(lua);
  int failed = luaL_dostring(lua, script);
  if (failed)
    fprintf(stderr, "%s\n", lua_tostring(lua, -1));
  lua_close(lua);
  return failed;
}
