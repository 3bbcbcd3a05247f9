package com.example.edge;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import lab.Journal;
import lab.Lab;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

@RestController
class QuoteController {
  private final String url = "http://" + Lab.LOOPBACK + ":" + Lab.numbers("http.ports")[0] + "/";
  private final WebClient client = WebClient.create(url);

  @GetMapping("/reactive")
  Mono<String> reactive(String partner) {
    return client.get().uri(partner).retrieve().bodyToMono(String.class);
  }

  /** Makes the blocking call where it belongs. */
  @GetMapping("/offloaded")
  Mono<String> offloaded(String partner) {
    return Mono.fromCallable(() -> taxRate(partner)).subscribeOn(Schedulers.boundedElastic());
  }

  /** Makes the blocking call on the event loop. */
  @GetMapping("/blocking")
  Mono<String> blocking(String partner) {
    return Mono.just(partner).map(this::taxRate);
  }

  private String taxRate(String partner) {
    try (Journal entry = Journal.begin("partner");
        InputStream in = URI.create(url + partner).toURL().openStream()) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
