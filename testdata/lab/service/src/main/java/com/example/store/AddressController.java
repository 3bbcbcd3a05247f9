package com.example.store;

import java.util.regex.Pattern;
import lab.Journal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class AddressController {
  /** Backtracks exponentially on a long word that ends in another character. */
  private static final Pattern STREET = Pattern.compile("^([A-Za-z0-9]+ ?){1,40}$");

  @GetMapping("/address")
  boolean isStreet(String street) {
    try (Journal entry = Journal.begin("match")) {
      return STREET.matcher(street).matches();
    }
  }
}
