// Encodes and decodes a generated picture as PNG and JPEG with stb.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

enum { W = 1400, H = 1000 };
static unsigned char pixels[W * H * 3], file[W * H * 4];
static int size;

static void append(void *unused, void *data, int n) {
  (void)unused;
  memcpy(file + size, data, n);
  size += n;
}

static long decode(void) {
  int w, h, channels;
  unsigned char *out = stbi_load_from_memory(file, size, &w, &h, &channels, 3);
  long sum = 0;
  for (int i = 0; i < w * h * 3; i += 97)
    sum += out[i];
  stbi_image_free(out);
  size = 0;
  return sum;
}

int main(void) {
  unsigned seed = 1;
  for (int i = 0; i < W * H * 3; i++)
    pixels[i] = i / 3 % W / 6 + i / (3 * W) / 5 +
                ((seed = seed * 1664525 + 1013904223) >> 30);
  stbi_write_png_to_func(append, 0, W, H, 3, pixels, W * 3);
  long sum = decode();
  for (int quality = 60; quality < 100; quality += 10) {
    stbi_write_jpg_to_func(append, 0, W, H, 3, pixels, quality);
    sum += decode();
  }
  printf("%ld\n", sum);
}
