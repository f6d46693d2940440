Parameters:
  Stage: { Type: String, Default: prod }
Resources:
  Bus:
    Type: AWS::Events::EventBus
    Properties: { Name: orders }
  AllOrders:
    Type: AWS::Events::Rule
    Properties:
      EventBusName: !Ref Bus
      EventPattern:
        source: [!Sub 'shop.${Stage}']
  LargeOrders:
    Type: AWS::Events::Rule
    Properties:
      EventBusName: !GetAtt Bus.Name
      EventPattern:
        source: [shop.prod]
        detail: { total: [{ numeric: ['>', 1000] }] }
  Jobs:
    Type: AWS::SQS::Queue
  Packer:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      EventSourceArn: !GetAtt Jobs.Arn
      FilterCriteria:
        Filters:
          - Pattern: '{"body": {"kind": ["pack"]}}'
