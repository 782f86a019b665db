// The page's policy lets only its own script run, and lets it reach nothing but
// its server. So even a fault in the script could send a profile nowhere.

#include "viewer/server/Page.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;

asm(".pushsection .rodata\n"
    "ViewerScript: .incbin \"" FOOTFALL_WEB_DIR "/main.js\"\n.byte 0\n"
    "ViewerStyle: .incbin \"" FOOTFALL_WEB_DIR "/main.css\"\n.byte 0\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const char ViewerScript[],
    ViewerStyle[];

namespace footfall::viewer {

std::string makePage(StringRef Recording) {
  std::string Hash =
      encodeBase64(SHA256::hash(arrayRefFromStringRef(ViewerScript)));
  std::string Page;
  raw_string_ostream(Page)
      << "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
         "<meta name=\"viewport\" content=\"width=device-width\">\n"
         "<meta name=\"referrer\" content=\"no-referrer\">\n"
         "<meta http-equiv=\"Content-Security-Policy\" content=\""
         "default-src 'none'; base-uri 'none'; form-action 'none'; "
         "img-src data:; style-src 'unsafe-inline'; "
      << (Recording.empty() ? "connect-src 'self'; " : "")
      << "script-src 'sha256-" << Hash << "'\">\n"
      << "<title>Footfall</title>\n"
         "<link rel=\"icon\" href=\"data:image/svg+xml,%3Csvg "
         "xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E%3Cpath "
         "fill='%23ec5a24' d='M1 1h14v4H1zM1 6h10v4H1zM1 11h5v4H1z'/%3E"
         "%3C/svg%3E\">\n"
      << "<style>" << ViewerStyle << "</style>\n"
      << "<body aria-busy=\"true\">\n"
         "<noscript>Footfall's viewer needs JavaScript.</noscript>\n"
         "<script type=\"text/plain\" id=\"recording\">"
      << Recording << "</script>\n<script>" << ViewerScript << "</script>\n";
  return Page;
}

} // namespace footfall::viewer
