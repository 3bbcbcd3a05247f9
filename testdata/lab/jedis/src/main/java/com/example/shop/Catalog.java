package com.example.shop;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lab.Lab;

/** Data that every request can reach: eight objects a product. The benchmark makes it large. */
final class Catalog {
  private static final int PRODUCTS = Lab.number("products", 100);

  private final Map<String, Product> bySku = new HashMap<>(PRODUCTS * 4 / 3 + 1);

  private static final class Product {
    final List<Product> related = new ArrayList<>(3);
    String sku;
    String title;
    long priceCents;
    int stock;
  }

  Catalog() {
    Product previous = null;
    for (int i = 0; i < PRODUCTS; i++) {
      Product product = new Product();
      product.sku = sku(i);
      product.title = "Stainless steel fitting, model " + i;
      product.priceCents = 199 + i * 7919L % 100_000;
      product.stock = i % 500;
      // Short chains, so that the graph is more than a flat table.
      if (i % 16 != 0) {
        product.related.add(previous);
      }
      bySku.put(product.sku, product);
      previous = product;
    }
  }

  static String sku(int number) {
    return "SKU-" + (1_000_000_000 + number);
  }

  String titleOf(String sku) {
    return bySku.get(sku).title;
  }
}
