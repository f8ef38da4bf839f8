// Virtual calls, templates and a name outside ASCII.
extern "C" int atoi(const char *);

struct Shape {
  virtual int area(int size) const = 0;
};
struct Square : Shape {
  int area(int size) const override { return size > 9 && size % 2 ? 0 : size * size; }
};
namespace {
struct Triangle : Shape {
  int area(int size) const override { return size * size / 2; }
};
} // namespace

template <class T> __attribute__((noinline)) T größer(T a, T b) { return a > b || a < 0 ? a : b; }

Square square;
Triangle triangle;
const Shape *volatile shapes[] = {&square, &square, &triangle};

int main(int, char **argv) {
  long sum = 0;
  for (int i = 0, n = atoi(argv[1]); i < 3 * n; i++)
    sum += größer(shapes[i % 3]->area(i), 7) + größer<long>(sum % 5, 2);
  return sum == -1;
}
