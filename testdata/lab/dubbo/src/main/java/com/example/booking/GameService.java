package com.example.booking;

import java.util.List;

/** The interface that Dubbo exports. */
public interface GameService {
  List<String> batchQueryGames(List<String> keys);
}
