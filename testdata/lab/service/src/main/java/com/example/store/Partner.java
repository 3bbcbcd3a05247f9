package com.example.store;

import lab.Journal;
import lab.Lab;
import org.springframework.web.client.RestTemplate;

/** Another company's server, called through HttpURLConnection with its default of no timeout. */
class Partner {
  private final RestTemplate http = new RestTemplate();
  private final String url = "http://" + Lab.LOOPBACK + ":" + Lab.numbers("http.ports")[0] + "/";

  /** The path decides how long the answer takes. */
  String ask(String path) {
    try (Journal entry = Journal.begin("partner")) {
      return http.getForObject(url + path, String.class);
    }
  }
}
