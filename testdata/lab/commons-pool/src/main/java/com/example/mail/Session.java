package com.example.mail;

import lab.Lab;

/** What the plain pools lend. */
final class Session {
  final String password = Lab.SECRET;
}
