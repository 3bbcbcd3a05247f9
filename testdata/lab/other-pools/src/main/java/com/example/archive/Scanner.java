package com.example.archive;

import lab.Lab;

/** What the plain pools lend. */
final class Scanner {
  final String password = Lab.SECRET;
}
