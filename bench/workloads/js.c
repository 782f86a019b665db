// Runs a fixed script on the Duktape interpreter.
#include "duktape.h"
#include <stdio.h>

static const char script[] =
    "function fib(n){return n<2?n:fib(n-1)+fib(n-2)}"
    "var a=[],s=1;for(var "
    "i=0;i<15000;i++){s=(s*16807)%2147483647;a.push({id:s,name:'n'+s})}"
    "a.sort(function(x,y){return x.id-y.id});"
    "var "
    "text=JSON.stringify(a),back=JSON.parse(text),hits=text.match(/n1[0-9]+/"
    "g).length;"
    "var caught=0;for(i=0;i<5000;i++){try{throw new "
    "Error('e')}catch(e){caught++}}"
    "''+fib(25)+' '+back.length+' '+hits+' '+caught";

int main(void) {
  duk_context *ctx = duk_create_heap_default();
  int failed = duk_peval_string(ctx, script);
  puts(duk_safe_to_string(ctx, -1));
  duk_destroy_heap(ctx);
  return failed;
}
