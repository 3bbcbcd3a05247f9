package com.example.store;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Honest work that takes CPU. */
@RestController
class SitemapController {
  @GetMapping("/sitemap")
  int export(int urls) throws IOException {
    Random random = new Random(1);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      for (int i = 0; i < urls; i++) {
        String url = String.format("<url><loc>/products/%d</loc></url>%n", random.nextInt());
        out.write(url.getBytes(StandardCharsets.UTF_8));
      }
    }
    return bytes.size();
  }
}
