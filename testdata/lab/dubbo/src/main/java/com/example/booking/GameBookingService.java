package com.example.booking;

import java.util.ArrayList;
import java.util.List;
import redis.clients.jedis.JedisCluster;
import redis.clients.jedis.Response;

public final class GameBookingService implements GameService {
  private final JedisCluster cluster;

  GameBookingService(JedisCluster cluster) {
    this.cluster = cluster;
  }

  @Override
  public List<String> batchQueryGames(List<String> keys) {
    try (JedisClusterPipeline pipeline = new JedisClusterPipeline(cluster)) {
      List<Response<List<String>>> replies = new ArrayList<>();
      for (String key : keys) {
        replies.add(pipeline.hmget(key, "title", "seats"));
      }
      pipeline.sync();
      List<String> games = new ArrayList<>();
      replies.forEach(reply -> games.add(String.valueOf(reply.get())));
      return games;
    }
  }
}
