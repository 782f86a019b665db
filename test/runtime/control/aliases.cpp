// Another file calls a constructor by its second name, a function by its third,
// and a virtual function through a thunk. No call passes through a phantom.
//
// RUN: %program pass clang gcc pass+timeline gcc+timeline
// BUILD: $CXX $CFLAGS -DLIBRARY -c $SRC -o library.o
// BUILD: $CXX $CFLAGS $SRC library.o -o prog
// EXPECT: edge main Widget::Widget 10
// EXPECT: calls Widget::Widget 10
// EXPECT: calls Widget::draw 10
// EXPECT: edge main original 20
// EXPECT: absent third_name

struct First {
  virtual void size() {}
};
struct Second {
  virtual void draw() = 0;
};
struct Widget : First, Second {
  Widget();
  __attribute__((noinline)) void draw() override;
};
extern "C" void second_name();
extern "C" void third_name();

#ifdef LIBRARY
static volatile int sink;
Widget::Widget() { sink = 1; }
void Widget::draw() { sink = 2; }
extern "C" void original() { sink = 3; }
extern "C" void second_name() __attribute__((alias("original")));
extern "C" void third_name() __attribute__((alias("original")));
#else
int main() {
  for (int i = 0; i < 10; i++) {
    Widget widget;
    Second *volatile view = &widget;
    view->draw();
    second_name();
    third_name();
  }
}
#endif
